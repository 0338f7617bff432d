"""The facts that texts state, and the incidents that they belong to."""
