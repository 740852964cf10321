"""The rules that hold in any vault. A preset's own are in its folder."""
