"""The proven optimum for one column, by dynamic programming (Wang and Song 2011; Grønlund et al. 2017)."""
