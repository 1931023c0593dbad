"""OpenCV's operations on a UMat, against the same on the host."""
import os

import numpy

os.environ |= {"OPENCV_OPENCL_DEVICE": ":CPU:", "OPENCV_OPENCL_RAISE_ERROR": "1"}
import cv2  # noqa: E402 (It reads its settings as it loads.)

ROUNDS = 2 if "WEFT_CHECK" in os.environ else 40
noise = numpy.random.default_rng(1).integers(0, 256, (135, 240, 3), numpy.uint8)
colour = cv2.resize(noise, (1920, 1080), interpolation=cv2.INTER_CUBIC)
grey = cv2.cvtColor(colour, cv2.COLOR_BGR2GRAY)
real = (grey[:512, :512] / 255).astype(numpy.float32)
turn = cv2.getRotationMatrix2D((960, 540), 20, 1.5)

# The input, the operation and the mean difference that rounding explains.
OPERATIONS = {
    "colour": (colour, lambda image: cv2.cvtColor(image, cv2.COLOR_BGR2YCrCb), 0.1),
    "lab": (colour, lambda image: cv2.cvtColor(image, cv2.COLOR_BGR2Lab), 0.1),
    "blur": (colour, lambda image: cv2.GaussianBlur(image, (11, 11), 2), 0.6),
    "median": (grey, lambda image: cv2.medianBlur(image, 5), 0),
    "bilateral": (grey, lambda image: cv2.bilateralFilter(image, 7, 30, 3), 0.6),
    "dilate": (grey, lambda image: cv2.dilate(image, numpy.ones((5, 5), numpy.uint8)), 0),
    "sobel": (grey, lambda image: cv2.Sobel(image, cv2.CV_32F, 1, 0), 0),
    "edges": (grey, lambda image: cv2.Canny(image, 40, 120), 0.5),
    "resize": (colour, lambda image: cv2.resize(image, (1280, 720)), 0.6),
    "rotate": (colour, lambda image: cv2.warpAffine(image, turn, (1920, 1080)), 0.6),
    "pyramid": (colour, cv2.pyrDown, 0.1),
    "equalize": (grey, cv2.equalizeHist, 0.1),
    "integral": (grey, cv2.integral, 0),
    "sum": (colour, cv2.sumElems, 0),
    "extremes": (real, lambda image: cv2.minMaxLoc(image)[:2], 0),
    "product": (real[:192, :192].copy(), lambda image: cv2.gemm(image, image, 1, None, 0), 1e-3),
    "fourier": (real, lambda image: cv2.dft(image, flags=cv2.DFT_COMPLEX_OUTPUT), 1e-3),
}


def on_host(result: object) -> object:
    return result.get() if isinstance(result, cv2.UMat) else result


def assert_agrees(name: str, result: object) -> None:
    image, operation, tolerance = OPERATIONS[name]
    difference = numpy.abs(numpy.subtract(on_host(result), operation(image), dtype=numpy.float32)).mean()
    assert difference <= tolerance, f"wrong result: {name} is off by {difference} on average"


if __name__ == "__main__":
    for name, (image, operation, _) in OPERATIONS.items():
        on_device = cv2.UMat(image)
        for _ in range(ROUNDS):
            got = on_host(operation(on_device))
        assert_agrees(name, got)
