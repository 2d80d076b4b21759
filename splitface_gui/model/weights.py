"""Saving and loading a network's weights as fp16 safetensors."""

from safetensors.torch import load, save
from torch import nn

from splitface_gui.errors import SplitFaceError
from splitface_gui.model.architectures import architecture_of
from splitface_gui.model.network import Network
from splitface_gui.zoo.models import ModelFolder


def packed(network: nn.Module) -> bytes:
    """The safetensors file. Vectors stay in fp32, because they are small and a variance can overflow fp16."""
    state = network.state_dict().items()
    return save({name: (value.half() if value.dim() > 1 else value).cpu().contiguous() for name, value in state})


def unpack(network: nn.Module, folder: ModelFolder) -> None:
    try:
        network.load_state_dict(load(folder.weights()))
    except RuntimeError as error:
        raise SplitFaceError(f"{folder.path}: the weights do not fit the architecture {folder.architecture}") from error
    network.eval()


def load_network(folder: ModelFolder) -> Network:
    network = architecture_of(folder).network(len(folder.attributes))
    unpack(network, folder)
    return network
