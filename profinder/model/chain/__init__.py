"""The structured HMM over a document's clauses, in plain torch, in Triton and through torch-struct."""
