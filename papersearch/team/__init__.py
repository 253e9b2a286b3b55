"""What a member may do. Pages, the API and the commands all call these functions.

Each takes the store and a member, and owns permission, validation and the transaction.
"""
