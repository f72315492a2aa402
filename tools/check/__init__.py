"""The logic of `yokai check`: does an engine keep to its protocol?"""
