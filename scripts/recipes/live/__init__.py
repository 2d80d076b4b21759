"""The recipe of the shipped `live` weights: training, and then distillation into a slimmer network."""
