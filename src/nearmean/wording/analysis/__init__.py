"""Words for curves, principal components, questionnaires and the columns that describe the clusters."""
