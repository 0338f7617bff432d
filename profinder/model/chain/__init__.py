"""The structured HMM over a document's clauses, in plain torch and through torch-struct."""
