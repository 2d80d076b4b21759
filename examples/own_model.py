"""Bring a torch classifier to SplitFace: `python examples/own_model.py PHOTO FILE.onnx`."""

import sys

import torch
from torch import nn

from splitface_gui import Analyzer

photo, onnx_file = sys.argv[1:]

# This untrained network stands in for yours. It takes (N, 3, height, width) RGB from 0 to 1, and gives two logits.
model = nn.Sequential(nn.Conv2d(3, 8, 5, 4), nn.ReLU(), nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(8, 2)).eval()

# From Python, use it as it is.
analyzer = Analyzer(model, attributes=["Smiling", "Eyeglasses"])
face = analyzer.read(photo).faces[0]
print(face.attributes["Smiling"].score)

# For the command line and the window, export it at the size that it should be given, and then import that file.
torch.onnx.export(model, (torch.zeros(1, 3, 218, 178),), onnx_file, dynamo=False)
