# From the root of the repository: docker build -f deploy/Dockerfile -t downbeat .

FROM node:24-bookworm-slim AS build
WORKDIR /source
COPY . .
RUN npm run build && npm prune --omit=dev --ignore-scripts

FROM node:24-bookworm-slim
COPY --from=build /source/package.json /source/LICENSE /opt/downbeat/
COPY --from=build /source/node_modules /opt/downbeat/node_modules
COPY --from=build /source/dist /opt/downbeat/dist
RUN ln -s /opt/downbeat/dist/cli/main.js /usr/local/bin/downbeat && install -d -o node -g node /data

USER node
WORKDIR /data
VOLUME /data
# Beyond loopback the server needs DOWNBEAT_AUTH_KEY_ID and DOWNBEAT_AUTH_KEY_SECRET, or --allow-unauthenticated.
ENV DOWNBEAT_HOST=0.0.0.0 DOWNBEAT_PORT=8080
EXPOSE 8080
HEALTHCHECK --interval=10s --start-period=20s \
  CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.DOWNBEAT_PORT}/health/live`).then((reply) => process.exit(reply.ok ? 0 : 1))"]
ENTRYPOINT ["downbeat"]
CMD ["serve"]
