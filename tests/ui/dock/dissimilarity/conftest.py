from support.pruner import pruner, pruner_with

__all__ = ["pruner", "pruner_with"]
