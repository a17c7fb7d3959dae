"""From recorded audio to text."""

import os

# ONNX Runtime (voice detection) and the Hub's client report usage unless told not to before they load.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
