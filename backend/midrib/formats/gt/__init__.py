"""The GT folder: its manifest, its optional parts, its writer and its reader."""
