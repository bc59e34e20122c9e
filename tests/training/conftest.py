import os
from collections import Counter

import pytest

from daywork.agents.lookup import get_agent
from daywork.agents.play import play
from daywork.core.registry import make, select_tasks
from daywork.training.export import chats

# Read when the libraries are first imported. The tests need no network.
os.environ.update(HF_HUB_DISABLE_TELEMETRY="1", TRL_EXPERIMENTAL_SILENCE="1")


@pytest.fixture(scope="session")
def tiny_model(tmp_path_factory):
    """The folder of a small Llama that has learned to make one random move in the easy drills."""
    import torch
    from tokenizers import Tokenizer, decoders, models, pre_tokenizers, trainers
    from transformers import LlamaConfig, LlamaForCausalLM, PreTrainedTokenizerFast

    from daywork.training import enable_tools

    torch.set_num_threads(1)
    torch.manual_seed(0)
    examples = [chat for seed in range(30) for chat in _first_moves(seed)]

    words = Tokenizer(models.BPE())
    words.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    words.decoder = decoders.ByteLevel()
    alphabet = pre_tokenizers.ByteLevel.alphabet()
    marks = ["<|im_start|>", "<|im_end|>"]
    trainer = trainers.BpeTrainer(vocab_size=1200, initial_alphabet=alphabet, special_tokens=marks)
    words.train_from_iterator([str(chat["messages"]) for chat in examples], trainer)
    words.add_tokens(['<tool_call>{"name": "', '", "arguments": ', "}</tool_call>"])
    words.add_tokens(['{"assignments": [{"employee_id": "', '", "shift_id": "', '"}]}'])
    tokenizer = enable_tools(PreTrainedTokenizerFast(tokenizer_object=words, eos_token=marks[1]))

    sizes = {"hidden_size": 64, "intermediate_size": 128, "num_hidden_layers": 2}
    heads = {"num_attention_heads": 2, "num_key_value_heads": 1}
    stop = tokenizer.eos_token_id
    model = LlamaForCausalLM(
        LlamaConfig(vocab_size=len(tokenizer), eos_token_id=stop, **sizes, **heads)
    )
    optimizer = torch.optim.AdamW(model.parameters(), lr=3e-3)
    for chat in examples * 4:
        batch = tokenizer.apply_chat_template(
            chat["messages"],
            tools=chat["tools"],
            return_assistant_tokens_mask=True,
            return_tensors="pt",
        )
        labels = batch["input_ids"].masked_fill(batch["assistant_masks"] == 0, -100)
        model(batch["input_ids"], labels=labels).loss.backward()
        optimizer.step()
        optimizer.zero_grad()
    folder = tmp_path_factory.mktemp("tiny")
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return str(folder)


def _first_moves(seed):
    for name in ("task_easy", "easy"):
        ((spec, task),) = select_tasks(task=name)
        record = play(make(spec.name), get_agent("random"), spec, task, seed)
        (chat,) = chats([record], Counter(), min_score=0)
        yield chat | {
            "messages": [*chat["messages"][:4], {"role": "assistant", "content": "Done."}]
        }
