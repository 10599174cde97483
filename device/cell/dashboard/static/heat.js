// A table of numbers as a picture. The ramp only gets lighter, so it can be read without colour vision.
const RAMP = [[15, 32, 40], [17, 84, 96], [26, 148, 136], [140, 205, 110], [255, 236, 130]];

function colour(share) {
  const place = Math.min(1, Math.max(0, share)) * (RAMP.length - 1);
  const low = Math.min(Math.floor(place), RAMP.length - 2);
  return RAMP[low].map((value, channel) => value + (RAMP[low + 1][channel] - value) * (place - low));
}

export function drawHeat(canvas, rows, highest) {
  [canvas.width, canvas.height] = [rows[0].length, rows.length];
  const image = new ImageData(canvas.width, canvas.height);
  rows.flat().forEach((value, at) => image.data.set([...colour(value / (highest || 1)), 255], 4 * at));
  canvas.getContext("2d").putImageData(image, 0, 0);
}
