"""The paper's evidence, rebuilt for any model: measuring, figures, and the report."""
