"""Centres for an inverted-file index, which keeps each row in the list of its nearest centre.

A search probes the lists in the order of their centres' distance from the query. Good centres put a query's
neighbours in few, short lists that are probed early, which is not what the least SSE does.

placing.py     tries several sets of centres, and keeps the best
points.py      the sample of rows on which that is done
neighbours.py  each point's nearest other points
training.py    moves the centres, so that a point probes its neighbours' lists first
cost.py        how many rows a search scans
"""
