"""The document from which Google's client libraries build their methods."""

from typing import Any

STRING, BOOLEAN = {"type": "string"}, {"type": "boolean"}
FLOAT, INTEGER = {"type": "number", "format": "float"}, {"type": "integer", "format": "int32"}


def ref(schema: str) -> dict[str, Any]:
    return {"$ref": schema}


def array(items: dict[str, Any]) -> dict[str, Any]:
    return {"type": "array", "items": items}


def by_attribute(schema: str) -> dict[str, Any]:
    return {"type": "object", "additionalProperties": ref(schema)}


REQUEST = {
    "comment": ref("TextEntry"),
    "languages": array(STRING),
    "clientToken": STRING,
    "doNotStore": BOOLEAN,
}
SCHEMAS: dict[str, dict[str, Any]] = {
    "TextEntry": {"text": STRING, "type": STRING},
    "AttributeParameters": {"scoreType": STRING, "scoreThreshold": FLOAT},
    "Score": {"value": FLOAT, "type": STRING},
    "SpanScore": {"begin": INTEGER, "end": INTEGER, "score": ref("Score")},
    "AttributeScores": {"summaryScore": ref("Score"), "spanScores": array(ref("SpanScore"))},
    "AnalyzeCommentRequest": {
        **REQUEST,
        "requestedAttributes": by_attribute("AttributeParameters"),
        "spanAnnotations": BOOLEAN,
        "dropUnsupportedAttributes": BOOLEAN,
    },
    "AnalyzeCommentResponse": {
        "attributeScores": by_attribute("AttributeScores"),
        "languages": array(STRING),
        "clientToken": STRING,
    },
    "SuggestCommentScoreRequest": {**REQUEST, "attributeScores": by_attribute("AttributeScores")},
    "SuggestCommentScoreResponse": {"clientToken": STRING},
}


def method(name: str, message: str, description: str) -> dict[str, Any]:
    return {
        "id": f"commentanalyzer.comments.{name}",
        "description": description,
        "httpMethod": "POST",
        "path": f"v1alpha1/comments:{name}",
        "parameters": {},
        "parameterOrder": [],
        "request": ref(f"{message}Request"),
        "response": ref(f"{message}Response"),
    }


def document(root_url: str) -> dict[str, Any]:
    methods = {
        "analyze": method("analyze", "AnalyzeComment", "Scores a comment."),
        "suggestscore": method("suggestscore", "SuggestCommentScore", "Records a moderator's decision."),
    }
    return {
        "kind": "discovery#restDescription",
        "discoveryVersion": "v1",
        "id": "commentanalyzer:v1alpha1",
        "name": "commentanalyzer",
        "version": "v1alpha1",
        "title": "Evenhand",
        "protocol": "rest",
        "rootUrl": root_url,
        "baseUrl": root_url,
        "servicePath": "",
        "parameters": {name: {**STRING, "location": "query"} for name in ("key", "alt", "quotaUser")},
        "schemas": {
            name: {"id": name, "type": "object", "properties": fields} for name, fields in SCHEMAS.items()
        },
        "resources": {"comments": {"methods": methods}},
    }
