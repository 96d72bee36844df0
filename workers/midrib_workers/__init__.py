"""The worker processes and the Celery application. The jobs themselves are in their features."""
