from command_fixtures import csv, folder, nearmean  # noqa: F401
