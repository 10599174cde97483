"""Settings of the whole process, for a program that runs for months on a small machine."""

import ctypes
import platform

import cv2

M_TRIM_THRESHOLD, M_MMAP_THRESHOLD = -1, -3  # from glibc's malloc.h
# Over a FLAC encoder, a reel of traces and a picture, which are made too often to be mapped each time.
OWN_PAGES_BYTES = 8_000_000
SPARE_BYTES = 2 * OWN_PAGES_BYTES


def be_thrifty() -> None:
    cv2.setNumThreads(1)  # the pictures are small, and a pool would spin after each
    if platform.libc_ver()[0] == "glibc":
        # Left alone, it raises these limits at each large array, and keeps tens of MB that consolidation has freed.
        libc = ctypes.CDLL(None)
        libc.mallopt(M_MMAP_THRESHOLD, OWN_PAGES_BYTES)
        libc.mallopt(M_TRIM_THRESHOLD, SPARE_BYTES)
