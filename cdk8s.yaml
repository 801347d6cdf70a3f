language: typescript
app: npx ts-node --project examples/tsconfig.json examples/main.ts
