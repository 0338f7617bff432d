filter: frames  # MUC-4's document filter: frames, or paper for equations 3 and 4
min_specificity: 0.07
labelled_documents: 0
