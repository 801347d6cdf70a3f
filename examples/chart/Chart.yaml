apiVersion: v2
name: notes
description: A small chart that stands for one whose templates you cannot edit.
version: 1.0.0
