from types import SimpleNamespace

import pytest

pytestmark = pytest.mark.train


def test_lora_layers_adapts_only_the_last_ones(tiny_model):
    from daywork.training.model import load
    from daywork.training.settings import Settings

    for count, expected in ((1, {"1"}), (2, {"0", "1"}), (9, {"0", "1"})):
        model = load(Settings(model=tiny_model, lora_layers=count)).model
        names = [name for name, weight in model.named_parameters() if weight.requires_grad]
        assert {name.partition(".layers.")[2][0] for name in names} == expected


def test_a_model_s_own_tool_template_is_kept(tiny_model):
    from transformers import AutoTokenizer
    from trl.chat_template_utils import qwen2_5_chat_template

    from daywork.training import enable_tools

    tokenizer = AutoTokenizer.from_pretrained(tiny_model)
    tokenizer.chat_template, tokenizer.response_template = qwen2_5_chat_template, None
    assert enable_tools(tokenizer).chat_template == qwen2_5_chat_template
    assert tokenizer.response_template


@pytest.mark.parametrize(("capability", "name"), [(7, "float16"), (8, "bfloat16")])
def test_a_t4_gets_float16_and_newer_cards_bfloat16(monkeypatch, capability, name):
    import torch

    from daywork.training.model import best_dtype

    card = SimpleNamespace(major=capability)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "current_device", lambda: 0)
    monkeypatch.setattr(torch.cuda, "get_device_properties", lambda device: card)
    monkeypatch.setattr(torch.version, "cuda", "12.8")
    assert best_dtype() == getattr(torch, name)
