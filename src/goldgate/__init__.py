"""goldgate"""
