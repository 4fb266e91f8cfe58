"""One file or folder for each question that can be asked about layouts."""
