"""Topic segmentation as sentence labelling (Koshorek et al. 2018)."""
