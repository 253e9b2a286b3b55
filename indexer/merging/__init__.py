"""Records of one paper become one paper. A wrong merge is worse than a duplicate.

`profile` finds likely pairs, `verdicts` judges them and `combining` picks each field; these are
pure. `workbench` holds papers while `merger` and `regrouping` rearrange their records.
"""
