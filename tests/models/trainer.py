"""Hugging Face's Trainer on a small BERT. Needs transformers and accelerate."""

import tempfile

import torch
from transformers import BertConfig, BertForSequenceClassification, Trainer, TrainingArguments

config = BertConfig(
    vocab_size=64, hidden_size=32, num_hidden_layers=1, num_attention_heads=2, intermediate_size=64
)
examples = [{"input_ids": torch.randint(64, (12,)), "labels": index % 2} for index in range(12)]
with tempfile.TemporaryDirectory() as folder:
    arguments = TrainingArguments(
        folder,
        max_steps=3,
        per_device_train_batch_size=4,
        torch_compile=True,
        use_cpu=True,
        save_strategy="no",
        report_to=[],
    )
    Trainer(BertForSequenceClassification(config), arguments, train_dataset=examples).train()
