"""The columns of the table. Each gives an incident a cell, from its facts, its question or typed cells."""
