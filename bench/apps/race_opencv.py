"""OpenCV's operations on a UMat beside the same on a Mat, on pictures of 1920 x 1080."""
from collections.abc import Callable

from run_opencv import OPERATIONS, assert_agrees
from turns import race, repeated

import cv2  # only now, since run_opencv makes its settings

ROWS = ("dilate", "blur", "sobel", "resize", "rotate", "median", "bilateral", "lab")


def race_operation(name: str, image: object, operation: Callable[[object], object]) -> None:
    on_device = cv2.UMat(image)
    race(name, repeated(lambda: operation(image)), repeated(lambda: (operation(on_device), cv2.ocl.finish())))
    assert_agrees(name, operation(on_device))


for name in ROWS:
    race_operation(name, *OPERATIONS[name][:2])
