apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name }}
spec:
  replicas: 3
  selector:
    matchLabels: { app: {{ .Release.Name }} }
  template:
    metadata:
      labels: { app: {{ .Release.Name }} }
    spec:
      containers:
        - name: app
          image: registry.example.com/notes:5.2
          ports:
            - { name: http, containerPort: 8080 }
            - { name: admin, containerPort: 8081 }
          readinessProbe:
            tcpSocket: { port: http }
        - name: metrics
          image: registry.example.com/exporter:1.1
          ports:
            - { name: metrics, containerPort: 9102 }
---
apiVersion: v1
kind: Service
metadata:
  name: {{ .Release.Name }}
spec:
  selector: { app: {{ .Release.Name }} }
  ports:
    - { name: http, port: 80, targetPort: http }
