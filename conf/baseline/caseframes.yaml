# A slot for each frequent caseframe.
name: caseframes
