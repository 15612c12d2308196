"""Collada 1.4 and 1.5, read straight from the XML.

pycollada would turn a NaN vertex into zero, round positions to 32 bits and drop polygons that have holes.
"""
