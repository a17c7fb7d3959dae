"""The web app: Streamlit pages, HTTP routes and browser modules."""
