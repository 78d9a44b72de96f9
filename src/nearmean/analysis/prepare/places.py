"""Latitude and longitude as points on a sphere, in kilometres.

Straight lines through the globe rank places as the great circle does, at any latitude and across the date
line, and are within 0.1% of it up to 1,000 km.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from nearmean.engine.kernels.arrays import Floats
from nearmean.table import Chunk, Table
from nearmean.table.select.hints import words
from nearmean.wording import InputError, large
from nearmean.wording import refusals as say

EARTH_RADIUS = 6371.0
AXES = ("east", "north", "up")
_LATITUDE = re.compile(r"\b(?:lat|latitud[eo]?|breitengrad)\b|纬度|緯度|北纬")
_LONGITUDE = re.compile(r"\b(?:lon|long|lng|longitud[eo]?|längengrad)\b|经度|經度|东经")


@dataclass(frozen=True)
class Globe:
    """Its axes point east, north and up from an origin amid the places."""

    latitude_column: int
    """0 or 1. The other holds the longitude."""
    latitude: float
    longitude: float

    @property
    def longitude_column(self) -> int:
        return 1 - self.latitude_column

    @property
    def _axes(self) -> Floats:
        latitudes = np.array([0, self.latitude + 90, self.latitude])
        return _unit_vectors(latitudes, self.longitude + np.array([90, 0, 0]))

    def points(self, values: Floats) -> Floats:
        units = _unit_vectors(values[:, self.latitude_column], values[:, self.longitude_column])
        return np.asarray(EARTH_RADIUS * (units @ self._axes.T - [0, 0, 1]))

    def coordinates(self, points: Floats) -> Floats:
        """Of the place above each point, with longitudes from -180 to 180."""
        degrees = _degrees((points + np.array([0, 0, EARTH_RADIUS])) @ self._axes)
        return degrees[:, [self.latitude_column, self.longitude_column]].round(10) + 0.0

    def continuous(self, values: Floats) -> Floats:
        """With longitudes that do not jump at the date line, for means and pictures."""
        turns = np.zeros(values.shape)
        turns[:, self.longitude_column] = np.round((values[:, self.longitude_column] - self.longitude) / 360)
        return values - 360 * turns

    def off_earth(self, values: Floats) -> NDArray[np.bool_]:
        return np.asarray(np.abs(values) > np.where(np.arange(2) == self.latitude_column, 90, 360))


def named_latitude(columns: tuple[str, ...]) -> int | None:
    """Which is the latitude, if the only columns are called a latitude and a longitude."""
    names = [words(column) for column in columns[:2]]
    for column in (0, 1) if len(columns) == 2 else ():
        if _LATITUDE.search(names[column]) and _LONGITUDE.search(names[1 - column]):
            return column
    return None


def globe_for(table: Table, blanked: Callable[[Floats], Floats]) -> Globe:
    """Where the names do not tell, the latitude comes first, unless that column runs past the poles."""
    if len(table.columns) != 2:
        raise InputError(say.NEEDS_COORDINATES(count=len(table.columns)))
    column = named_latitude(table.columns)
    if column is None:
        column = int(max(-table.moments.lows[0], table.moments.highs[0]) > 90)

    def summed(chunk: Chunk) -> Floats:
        values = blanked(chunk.values)
        units = np.nan_to_num(_unit_vectors(values[:, column], values[:, 1 - column]))
        return np.asarray(units.sum(axis=0) if chunk.weights is None else chunk.weights @ units)

    [(latitude, longitude)] = _degrees(table.total(summed, large.MEASURING())[None]).tolist()
    return Globe(column, latitude, longitude)


def along_surface(points: Floats, centres: Floats) -> Floats:
    """The great-circle distance from each point to the place above its own centre."""
    first, second = (each + np.array([0, 0, EARTH_RADIUS]) for each in (points, centres))
    sines, cosines = np.linalg.norm(np.cross(first, second), axis=1), (first * second).sum(axis=1)
    return np.asarray(np.round(EARTH_RADIUS * np.arctan2(sines, cosines), 9))


def _unit_vectors(latitudes: Floats, longitudes: Floats) -> Floats:
    north, east = np.radians(latitudes), np.radians(longitudes)
    return np.column_stack([np.cos(north) * np.cos(east), np.cos(north) * np.sin(east), np.sin(north)])


def _degrees(vectors: Floats) -> Floats:
    """Latitude, then longitude."""
    x, y, z = vectors.T
    return np.asarray(np.degrees([np.arctan2(z, np.hypot(x, y)), np.arctan2(y, x)]).T)
