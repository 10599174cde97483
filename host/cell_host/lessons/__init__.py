"""Making a lesson from a long recording, a spreadsheet and folders of pictures."""
