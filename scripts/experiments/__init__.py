"""The paper's experiments. Each trains models of its own, so the shipped weights play no part."""
