"""Converts SmolLM2 or SmolVLM from safetensors to the GGUF files that llama.cpp loads, without torch.

    python tests/support/to_gguf.py MODEL_FOLDER OUTPUT.gguf

A vision model also gets OUTPUT-mmproj.gguf, which holds its image encoder.
"""

import json
import sys
from pathlib import Path

import gguf
import numpy as np


def read_json(path):
    return json.loads(path.read_text(encoding="utf-8"))


def read_tensors(folder):
    """Each tensor as float32. NumPy has no bfloat16, which is the upper half of a float32."""
    data = np.memmap(folder / "model.safetensors", np.uint8, "r")
    header_end = 8 + int.from_bytes(bytes(data[:8]), "little")
    header = json.loads(bytes(data[8:header_end]))
    header.pop("__metadata__", None)
    for name, entry in header.items():
        if entry["dtype"] != "BF16":
            sys.exit(f"{name} is {entry['dtype']}; only BF16 weights can be converted")
        start, end = (header_end + offset for offset in entry["data_offsets"])
        widened = np.array(data[start:end]).view("<u2").astype("<u4") << 16
        yield name, widened.view("<f4").reshape(entry["shape"])


def is_vision_tensor(name):
    return "vision_model" in name or "connector" in name


def add_tensor(writer, name_map, name, tensor, quantize=True):
    gguf_name = name_map.get_name(name, try_suffixes=(".weight", ".bias"))
    if quantize and tensor.ndim == 2:
        eight_bit = gguf.GGMLQuantizationType.Q8_0
        writer.add_tensor(gguf_name, gguf.quantize(tensor, eight_bit), raw_dtype=eight_bit)
    else:
        writer.add_tensor(gguf_name, tensor)


def save(writer):
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def interleave_halves(weights, head_count):
    """llama.cpp rotates neighbouring pairs of each head's rows, where transformers pairs its two halves."""
    return weights.reshape(head_count, 2, -1, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)


def add_tokenizer(writer, folder, vocabulary_size):
    tokenizer = read_json(folder / "tokenizer.json")
    settings = read_json(folder / "tokenizer_config.json")
    special = {token["content"]: token["id"] for token in tokenizer["added_tokens"]}
    ids = tokenizer["model"]["vocab"] | special
    tokens_by_id = {number: token for token, number in ids.items()}
    tokens = [tokens_by_id.get(number, f"[PAD{number}]") for number in range(vocabulary_size)]
    merges = [merge if isinstance(merge, str) else " ".join(merge) for merge in tokenizer["model"]["merges"]]
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types(
        [gguf.TokenType.CONTROL if t in special else gguf.TokenType.NORMAL for t in tokens]
    )
    writer.add_token_merges(merges)
    writer.add_bos_token_id(ids[settings["bos_token"]])
    writer.add_eos_token_id(ids[settings["eos_token"]])
    writer.add_add_bos_token(False)
    writer.add_chat_template(settings["chat_template"])


def convert_language_model(folder, text_config, output):
    heads, key_heads = text_config["num_attention_heads"], text_config["num_key_value_heads"]
    writer = gguf.GGUFWriter(output, "llama")
    writer.add_name(folder.name)
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)
    writer.add_block_count(text_config["num_hidden_layers"])
    writer.add_context_length(text_config["max_position_embeddings"])
    writer.add_embedding_length(text_config["hidden_size"])
    writer.add_feed_forward_length(text_config["intermediate_size"])
    writer.add_head_count(heads)
    writer.add_head_count_kv(key_heads)
    writer.add_layer_norm_rms_eps(text_config["rms_norm_eps"])
    writer.add_rope_freq_base(text_config["rope_theta"])
    writer.add_rope_dimension_count(text_config["hidden_size"] // heads)
    add_tokenizer(writer, folder, text_config["vocab_size"])
    name_map = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, text_config["num_hidden_layers"])
    for name, tensor in read_tensors(folder):
        if is_vision_tensor(name):
            continue
        if "q_proj" in name:
            tensor = interleave_halves(tensor, heads)
        elif "k_proj" in name:
            tensor = interleave_halves(tensor, key_heads)
        add_tensor(writer, name_map, name.replace("text_model.", ""), tensor)
    save(writer)


def convert_image_encoder(folder, config, output):
    vision = config["vision_config"]
    preprocessor = read_json(folder / "preprocessor_config.json")
    writer = gguf.GGUFWriter(output, "clip")
    writer.add_clip_has_vision_encoder(True)
    writer.add_clip_projector_type("idefics3")
    writer.add_vision_projection_dim(config["text_config"]["hidden_size"])
    writer.add_vision_projector_scale_factor(config["scale_factor"])
    writer.add_vision_image_size(vision["image_size"])
    writer.add_vision_patch_size(vision["patch_size"])
    # One tile an image. The publisher's size makes up to 17, which takes minutes on a CPU.
    writer.add_vision_preproc_image_size(vision["image_size"])
    writer.add_vision_embedding_length(vision["hidden_size"])
    writer.add_vision_feed_forward_length(vision["intermediate_size"])
    writer.add_vision_block_count(vision["num_hidden_layers"])
    writer.add_vision_head_count(vision["num_attention_heads"])
    writer.add_vision_attention_layernorm_eps(vision["layer_norm_eps"])
    writer.add_vision_use_gelu(True)
    writer.add_vision_image_mean(preprocessor["image_mean"])
    writer.add_vision_image_std(preprocessor["image_std"])
    name_map = gguf.get_tensor_name_map(gguf.MODEL_ARCH.MMPROJ, vision["num_hidden_layers"])
    for name, tensor in read_tensors(folder):
        if is_vision_tensor(name):
            add_tensor(writer, name_map, name, tensor, quantize=".embeddings." not in name)
    save(writer)


def convert(folder, output):
    config = read_json(folder / "config.json")
    if "vision_config" in config:
        convert_image_encoder(folder, config, output.with_name(f"{output.stem}-mmproj.gguf"))
    # The output appears only once it is whole, so that an interrupted install is repeated.
    unfinished = output.with_suffix(".part")
    convert_language_model(folder, config.get("text_config", config), unfinished)
    unfinished.replace(output)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    convert(Path(sys.argv[1]), Path(sys.argv[2]))
