"""Model folders that differ from the shipped ones, made without training."""

import shutil
from dataclasses import replace

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from cell.hearing.model import Model, checksum, front_end_named, probe, shipped_folder


def variant(folder, profile="default", bonus=0.01):
    """The shipped network, with a slightly different decoder."""
    folder.mkdir(parents=True)
    model = Model.read(shipped_folder(), profile)
    weights = replace(model.weights, bonus=model.weights.bonus + bonus)
    model = replace(model, weights=weights, checksums={".onnx": model.checksums[".onnx"]})
    (folder / f"{profile}.json").write_bytes(model.to_json())
    shutil.copy(shipped_folder() / f"{profile}.onnx", folder)
    return folder


def untrained(folder):
    """A sound model that runs, and hears nonsense."""
    folder.mkdir()
    model = Model.read(shipped_folder(), "default")
    width = model.frames_per_step * front_end_named(model.front_end).size
    weights = np.random.default_rng(0).normal(size=(width, len(model.probe_answer))).astype(np.float32)
    ends = [[helper.make_tensor_value_info(name, TensorProto.FLOAT, [None, None])] for name in ("features", "logits")]
    product = helper.make_node("MatMul", ["features", "weights"], ["logits"])
    graph = helper.make_graph([product], "untrained", *ends, [numpy_helper.from_array(weights, "weights")])
    content = helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 17)]).SerializeToString()
    model = replace(model, checksums={".onnx": checksum(content)}, probe_answer=(probe(width) @ weights)[-1])
    (folder / "default.json").write_bytes(model.to_json())
    (folder / "default.onnx").write_bytes(content)
    return folder
