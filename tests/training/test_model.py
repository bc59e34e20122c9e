from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

pytestmark = pytest.mark.train

# Few tokens, so that rows open alike.
TOKENS = st.lists(st.integers(5, 6), min_size=1, max_size=6)
ROWS = st.lists(st.tuples(TOKENS, TOKENS), min_size=1, max_size=4)


@given(ROWS)
def test_the_warm_start_s_loss_and_gradient_are_those_of_separate_rows(tiny_model, rows):
    import torch
    from transformers import AutoModelForCausalLM
    from trl.trainer.utils import pad

    from daywork.training.openings import summed_loss

    model = AutoModelForCausalLM.from_pretrained(tiny_model)
    ids = [torch.tensor(prompt + reply) for prompt, reply in rows]
    labels = [torch.tensor([-100] * len(prompt) + reply) for prompt, reply in rows]
    ours = summed_loss(model, pad(ids), pad(labels, -100))
    theirs = sum(
        model(row[None], labels=wanted[None], num_items_in_batch=1).loss
        for row, wanted in zip(ids, labels, strict=True)
    )
    assert ours.item() == pytest.approx(theirs.item(), rel=1e-4)
    weight = model.model.layers[0].self_attn.k_proj.weight
    (ours,), (theirs,) = (torch.autograd.grad(each, weight) for each in (ours, theirs))
    assert (ours - theirs).norm() <= 1e-3 * (1 + theirs.norm())


@given(st.lists(TOKENS, min_size=1, max_size=4))
def test_a_batch_with_a_shared_opening_decodes_as_separate_rows_do(tiny_model, prompts):
    import torch
    from transformers import AutoModelForCausalLM

    from daywork.training.openings import generation_inputs

    model = AutoModelForCausalLM.from_pretrained(tiny_model)
    how = {"max_new_tokens": 3, "min_new_tokens": 3, "pad_token_id": 0}
    how |= {"output_logits": True, "return_dict_in_generate": True}
    together = torch.stack(model.generate(**generation_inputs(model, prompts, 0), **how).logits)
    for row, prompt in enumerate(prompts):
        alone = torch.cat(model.generate(torch.tensor([prompt]), **how).logits)
        assert together[:, row].allclose(alone, atol=1e-3)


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
