"""A tone of 440 Hz, in any of the formats that recorders write."""

import io

import av
import numpy as np

# As browsers and our own recorder write: in short pieces, and without going back to the header.
_STREAMING = {
    "webm": {"live": "1", "cluster_time_limit": "200"},
    "mp4": {"movflags": "empty_moov+default_base_moof", "frag_duration": "200000"},
    "ogg": {"page_duration": "100000"},
}


def tone(container_format, codec, rate_hz, layout="mono", seconds=2, is_streamed=False):
    wave = 0.5 * np.sin(2 * np.pi * 440 * np.arange(seconds * rate_hz) / rate_hz)
    planes = np.tile(wave.astype(np.float32), (av.AudioLayout(layout).nb_channels, 1))
    frame = av.AudioFrame.from_ndarray(planes, "fltp", layout)
    frame.sample_rate = rate_hz
    file, options = io.BytesIO(), _STREAMING.get(container_format, {}) if is_streamed else {}
    with av.open(file, "w", container_format, options={"fflags": "bitexact"} | options) as container:
        stream = container.add_stream(codec, rate_hz, layout=layout)
        container.mux([*stream.encode(frame), *stream.encode(None)])
    return file.getvalue()
