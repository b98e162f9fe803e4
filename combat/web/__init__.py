"""The pages, with a folder for each screen: its views, forms and drawing."""
