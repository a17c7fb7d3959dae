import ctranslate2
import pytest

from annotator.settings import Settings
from annotator.speech import loading, models
from store.errors import LongtailError
from store.vocabulary import Language
from tests.conftest import MODEL
from tests.support.samples import speak


def test_a_folder_with_converted_weights_is_used_as_it_is():
    folder = models.prepare(MODEL)
    assert models.prepare(str(folder)) == folder


def test_a_folder_with_broken_weights_is_named(tmp_path):
    (tmp_path / "model.safetensors").write_text("broken")
    with pytest.raises(LongtailError, match="could not be converted"):
        models.prepare(str(tmp_path))


def test_converted_weights_without_their_tokenizer_are_refused(tmp_path):
    (tmp_path / "model.bin").symlink_to(models.prepare(MODEL) / "model.bin")
    with pytest.raises(LongtailError, match=r"has no tokenizer\.json"):
        loading.load(Settings().with_model(str(tmp_path)))


@pytest.mark.skipif(ctranslate2.get_cuda_device_count() > 0, reason="needs a machine without a GPU")
def test_a_gpu_that_does_not_work_leaves_the_job_to_the_cpu(monkeypatch, caplog):
    monkeypatch.setattr(ctranslate2, "get_cuda_device_count", lambda: 1)
    transcriber = loading.load(Settings())
    assert "on the CPU, as the GPU does not work: CUDA" in caplog.text
    assert "green" in transcriber.transcribe(speak("I can see a green light."), Language.ENGLISH).text


@pytest.mark.parametrize(("setting", "chosen"), [("", "openai/whisper-tiny"), (MODEL, MODEL)])
def test_a_working_gpu_gets_the_larger_model_unless_one_is_set(monkeypatch, setting, chosen):
    """The CPU stands in for the GPU, and small models for the defaults."""
    real = ctranslate2.models.Whisper
    monkeypatch.setattr(ctranslate2, "get_cuda_device_count", lambda: 1)
    monkeypatch.setattr(ctranslate2.models, "Whisper", lambda path, **o: real(path, **o | {"device": "cpu"}))
    monkeypatch.setattr(loading, "CPU_MODEL", MODEL)
    monkeypatch.setattr(loading, "GPU_MODEL", "openai/whisper-tiny")
    transcriber = loading.load(Settings().model_copy(update={"model": setting}))
    assert (transcriber.whisper.on_gpu, transcriber.model) == (True, chosen)
    assert "green" in transcriber.transcribe(speak("I can see a green light."), Language.ENGLISH).text
