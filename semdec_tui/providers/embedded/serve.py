"""The child process that serves one GGUF file with llama.cpp."""

import os

from semdec_tui.providers.embedded.parent import Parent

_WARNINGS_AND_ERRORS = 2


def main() -> None:
    parent = Parent()
    job = parent.job

    import xllamacpp

    params = xllamacpp.CommonParams()
    params.model.path = job["path"]
    # Replies name the model, and sessions keep that name: it must not be a path.
    params.model_alias = {job["alias"]}
    params.hostnames = ["127.0.0.1"]
    params.api_keys = [job["key"]]
    params.n_parallel = job["slots"]
    params.n_ctx = job["slots"] * job["context"]
    params.kv_unified = True  # or slots that are not neighbours take turns
    params.slot_save_path = job["folder"] + os.sep
    params.cpuparams.n_threads = params.cpuparams_batch.n_threads = job["threads"]
    params.cache_ram_mib = 0  # or old prompts pile up to 8 GiB
    params.cache_idle_slots = False
    params.ui = params.endpoint_slots = False
    params.verbosity = _WARNINGS_AND_ERRORS
    server = xllamacpp.Server(params)
    # It moves the model to a GPU wherever its build finds one.
    devices = xllamacpp.get_device_info()
    gpus = [each["description"] for each in devices if each["type"].name.endswith("GPU")]
    parent.send(address=server.listening_address, gpus=gpus)
    parent.wait()
