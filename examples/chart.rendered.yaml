---
# Source: notes/templates/notes.yaml
apiVersion: v1
kind: Service
metadata:
  name: notes
spec:
  selector: { app: notes }
  ports:
    - { name: http, port: 80, targetPort: http }

---
# Source: notes/templates/notes.yaml
apiVersion: apps/v1
kind: Deployment
metadata:
  name: notes
spec:
  replicas: 3
  selector:
    matchLabels: { app: notes }
  template:
    metadata:
      labels: { app: notes }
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
