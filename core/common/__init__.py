"""What every stage needs: errors, progress, files, translation and arrays."""
