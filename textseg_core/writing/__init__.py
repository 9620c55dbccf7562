"""Title to storyline to story (Yao et al. 2019; Wang et al. 2018)."""
