"""./dev soak"""
