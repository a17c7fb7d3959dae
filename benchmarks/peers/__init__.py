"""The same work in LongTail Annotator, Potato and Label Studio, measured side by side."""
